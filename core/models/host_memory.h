#pragma once

namespace statelens {

/// Every step allocates and frees the same tensors. By default glibc gives their memory back to the system, which then
/// has to fault in and clear each page again. This makes the process keep it. Call it once, before any tensor is made.
void keepFreedMemory();

} // namespace statelens
