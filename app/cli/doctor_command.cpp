#include "console.h"
#include "inputs.h"
#include "launching.h"

#include "doctor/checks.h"
#include "doctor/machine.h"
#include "runners/ssh/ssh_runner.h"
#include "support/files.h"
#include "support/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

namespace statelens::cli {
namespace {

/// Prints lines, and adds each to the report at once, so that a crash or a hang leaves all that came before it.
class DoctorsReport {
public:
    /// Without a file it only prints.
    explicit DoctorsReport(const std::string& file) {
        if (!file.empty()) {
            file_.emplace(file, O_WRONLY | O_CREAT | O_TRUNC);
            crashFile = file_->get();
        }
        for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
            std::signal(signal, tellOfCrash);
        }
    }

    void add(const std::string& line) const {
        const std::string text = printable(line) + "\n";
        print(text);
        if (file_) {
            file_->write(text);
        }
    }

    /// If the process crashes from now on, its last line names this check.
    static void expect(const std::string& check) {
        std::snprintf(crashLine.data(), crashLine.size(), "    FAILED %s: the program crashed\n", check.c_str());
    }

private:
    static void tellOfCrash(int /*signal*/) {
        for (const int descriptor : {STDOUT_FILENO, crashFile}) {
            [[maybe_unused]] const auto written = write(descriptor, crashLine.data(), std::strlen(crashLine.data()));
        }
        _exit(1);
    }

    // A signal handler can reach only static memory.
    static inline std::array<char, 256> crashLine{};
    static inline int crashFile = -1;
    std::optional<FileDescriptor> file_;
};

struct DoctorArguments {
    std::string device;
    bool isFull = false;
    std::string report;
    std::int64_t threads = 0;
    LaunchChoice launch;

    std::string reportFile() const { return report.empty() && isFull ? "statelens-doctor.txt" : report; }
};

struct Tally {
    std::vector<std::string> failed;
    std::size_t skipped = 0;
};

void examineDevice(const DeviceInfo& device, const std::vector<CheckGroup>& groups, const DoctorsReport& report,
                   Tally& tally, const Task& task) {
    constexpr std::array outcomeNames{"ok    ", "FAILED", "skipped"};
    report.add(concat(device.name, ": ", device.description, ", ", formatBytes(device.totalMemory)));
    for (const CheckGroup& group : groups) {
        report.add("  " + group.title);
        for (const Check& check : group.checks) {
            const std::string wholeName = concat(check.name, " (", device.name, ", ", group.title, ")");
            DoctorsReport::expect(wholeName);
            task.advance({.activity = "Checking", .detail = wholeName});
            const CheckResult result = runCheck(check, {task.stop});
            report.add(concat("    ", outcomeNames.at(static_cast<std::size_t>(result.outcome)), " ", check.name, ": ",
                              result.detail));
            if (result.outcome == CheckResult::Outcome::Failed) {
                tally.failed.push_back(wholeName);
            }
            tally.skipped += result.outcome == CheckResult::Outcome::Skipped ? 1 : 0;
        }
    }
}

void examine(const DoctorArguments& given, const Task& task) {
    const auto started = std::chrono::steady_clock::now();
    const std::string file = given.reportFile();
    const DoctorsReport report(file);
    DoctorsReport::expect("finding the devices");
    useThreads(given.threads);
    // A report has to hold even a missing device. Without one, that is only an error.
    if (file.empty() && !given.device.empty()) {
        findDevice(given.device);
    }
    report.add(describeVersions());
    for (const std::string& line : given.isFull ? describeSystem() : std::vector<std::string>()) {
        report.add(line);
    }
    if (!whyNoGpu().empty()) {
        report.add("No GPU: " + whyNoGpu());
    }
    Tally tally;
    std::vector<DeviceInfo> devices;
    try {
        devices = given.device.empty() ? availableDevices() : std::vector{findDevice(given.device)};
    } catch (const UsageError&) {
        throw;
    } catch (const Error& failure) {
        report.add(concat("FAILED finding the device: ", failure.what()));
        throw;
    }
    // A card that cannot be used is the first thing that a proof of the machine has to find.
    for (const std::string& fault : given.isFull&& given.device.empty() ? gpuFaults() : std::vector<std::string>()) {
        report.add("FAILED finding the GPUs: " + fault);
        tally.failed.emplace_back("finding the GPUs");
    }
    const TemporaryFolder scratch;
    for (const DeviceInfo& device : devices) {
        examineDevice(device, checksFor(device, given.isFull, scratch.path()), report, tally, task);
    }
    if (given.isFull) {
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - started;
        report.add("It took " + formatDuration(spent.count()) + ".");
        task.notice(concat("The report is in ", file, ". Attach it to a bug report."));
    }
    if (!tally.failed.empty()) {
        const std::string summary = concat("Failed: ", join(tally.failed, "; "));
        report.add(summary);
        throw Error(summary);
    }
    report.add(tally.skipped == 0 ? "All checks passed."
                                  : concat("No check failed, and ", tally.skipped, " were skipped."));
}

void examineHost(const DoctorArguments& given, const SshHost& host, const Task& task) {
    const DoctorsReport report(given.reportFile());
    DoctorsReport::expect("testing the host");
    const HostReport found = testHost(host, task);
    report.add(std::string(trim(describe(found))));
    if (!found.isUsable) {
        throw Error(found.lacks.front());
    }
    if (given.isFull) {
        const auto [passed, output] = runDoctorOn(host, given.device, task);
        report.add(std::string(trim(output)));
        if (!passed) {
            throw Error(concat("on ", host.name, ": ", split(trim(output), "\n").back()));
        }
    }
}

} // namespace

Command doctorCommand() {
    const auto given = std::make_shared<DoctorArguments>();
    Command command{"doctor",
                    "Show versions and devices, and check each device's arithmetic",
                    "--full",
                    {text("--device", "NAME", given->device, "Check only this one"),
                     toggle("--full", given->isFull,
                            "Also run every method, fill the memory and time a step; it takes a few minutes"),
                     text("--report", "FILE", given->report,
                          "Where to keep the output; with --full, statelens-doctor.txt by default"),
                     threadsOption(given->threads)},
                    [given](const Task& task) {
                        if (const Launch launch = given->launch.resolve(std::nullopt);
                            launch.place == Launch::Place::Ssh) {
                            examineHost(*given, launch.host, task);
                        } else {
                            examine(*given, task);
                        }
                    }};
    const std::string ofHost = "Of another machine: what it has and lacks, and with --full its checks";
    addGroup(command, ofHost, {choice("--on", {"local", "ssh"}, given->launch.on, "--host implies ssh")});
    addGroup(command, ofHost, given->launch.hostOptions());
    return command;
}

} // namespace statelens::cli
