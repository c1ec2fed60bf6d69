#pragma once

#include <string>

namespace sengi {

// Java's toString: "1.0", "0.001", "1.0E7", "NaN". The digits are the fewest that read back as the number, as in Java
// 19 and later.
std::string JavaString(double value);
std::string JavaString(float value);

}  // namespace sengi
