#include "client/umask.h"

#include "base/text.h"

namespace sengi::client {
namespace {

constexpr uint16_t kAllPermissions = 0777;

// The union of bits[i] for each letters[i] in `text`.
std::optional<uint16_t> BitsOf(std::string_view text, std::string_view letters, std::initializer_list<uint16_t> bits) {
  uint16_t sum = 0;
  for (const char letter : text) {
    const size_t index = letters.find(letter);
    if (index == std::string_view::npos) return std::nullopt;
    sum |= std::data(bits)[index];
  }
  return sum;
}

std::optional<uint16_t> ParseUmask(std::string_view text) {
  if (const auto octal = ParseInteger<uint16_t>(text, 8)) return *octal <= kAllPermissions ? octal : std::nullopt;
  uint16_t allowed = 0;
  for (const std::string_view clause : Split(text, ',')) {
    const size_t sign = clause.find_first_of("=+-");
    if (sign == std::string_view::npos) return std::nullopt;
    const auto whom = BitsOf(sign == 0 ? "a" : Trim(clause.substr(0, sign)), "ugoa", {0700, 070, 07, 0777});
    const auto what = BitsOf(Trim(clause.substr(sign + 1)), "rwx", {0444, 0222, 0111});
    if (!whom || !what) return std::nullopt;
    if (clause[sign] == '=') allowed &= ~*whom;
    allowed = clause[sign] == '-' ? allowed & ~(*whom & *what) : allowed | (*whom & *what);
  }
  return kAllPermissions & ~allowed;
}

}  // namespace

Result<uint16_t> ConfiguredUmask(const Config& config) {
  constexpr std::string_view kKey = "fs.permissions.umask-mode";
  const std::string text = config.Text(kKey);
  if (const std::optional<uint16_t> mask = ParseUmask(text)) return *mask;
  return Fail(Errc::kIllegalArgument, "Unable to parse configuration {} with value {} as octal or symbolic umask.",
              kKey, Printable(text));
}

}  // namespace sengi::client
