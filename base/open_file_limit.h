#pragma once

namespace sengi {

// Lets this process open as many files as its hard limit allows.
void RaiseOpenFileLimit();

}  // namespace sengi
