// By default an OpenMP thread spins for milliseconds while it waits for another. A small model meets hundreds of such
// waits in a step, so one busy program on the same cores made training 15 times slower. OpenMP reads its setting
// when it is loaded, before main(), so the program restarts itself with it, ahead of every library's initialiser.

#include <alloca.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>

namespace {

void restartWithShortSpins(int /*argumentCount*/, char** arguments, char** environment) {
    std::size_t count = 0;
    for (; environment[count] != nullptr; ++count) {
        const std::string_view variable = environment[count];
        if (variable.starts_with("GOMP_SPINCOUNT=") || variable.starts_with("OMP_WAIT_POLICY=")) {
            return;
        }
    }
    auto** extended = static_cast<const char**>(alloca((count + 2) * sizeof(char*)));
    extended[0] = "GOMP_SPINCOUNT=2000";
    std::copy_n(environment, count + 1, extended + 1);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives the program's path as a number.
    execve(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), arguments, const_cast<char* const*>(extended));
}

[[gnu::used, gnu::section(".preinit_array")]] const auto beforeLibraries = &restartWithShortSpins;

} // namespace
