#pragma once

#include <cstdint>
#include <string>

namespace sengi::pig {

// The number 0.digits * 10^exponent.
struct Digits {
  std::string digits;
  int exponent = 0;
};

// The digits that Java 17 prints for a finite number above zero. They read back as that number, but are not always the
// fewest that do: 2e23 has 1.9999999999999998. Results that people have stored depend on them.
Digits JavaDigits(double value);
Digits JavaDigits(float value);

}  // namespace sengi::pig
