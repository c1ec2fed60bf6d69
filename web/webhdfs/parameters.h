#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "web/http/url.h"

namespace sengi::web {

// A WebHDFS request's query. Names are given in lower case. An empty value counts as none, and of several the first.
class Parameters {
 public:
  // As Apache does, it checks each parameter that any operation of `method` takes, and ignores the rest.
  static Result<Parameters> Parse(std::string_view method, std::string_view query);

  [[nodiscard]] const std::vector<QueryField>& fields() const { return fields_; }
  [[nodiscard]] std::string_view Text(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> All(std::string_view name) const;
  [[nodiscard]] std::optional<int64_t> Number(std::string_view name) const;
  [[nodiscard]] std::optional<uint16_t> Mode(std::string_view name) const;
  [[nodiscard]] bool Flag(std::string_view name, bool otherwise = false) const;
  // Whether the comma-separated list has the lower-case `choice`.
  [[nodiscard]] bool Lists(std::string_view name, std::string_view choice) const;

 private:
  std::vector<QueryField> fields_;
};

// Of ASCII letters, as Java's enumerations are named.
std::string UpperCase(std::string_view text);

Error InvalidParameter(std::string_view name, std::string_view why);
Error OutsideDomain(std::string_view name, std::string_view value, std::string_view pattern);

}  // namespace sengi::web
