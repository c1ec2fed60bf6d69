#include "client/uri.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace sengi::client {
namespace {

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool IsScheme(std::string_view text) {
  const auto allowed = [](char c) { return IsLetter(c) || (c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.'; };
  return !text.empty() && IsLetter(text.front()) && std::ranges::all_of(text, allowed);
}

}  // namespace

std::string NormalizePath(std::string_view path) {
  const bool is_absolute = path.starts_with('/');
  std::vector<std::string_view> kept;
  for (const std::string_view name : Split(path, '/')) {
    if (name.empty() || name == ".") continue;
    if (name == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (name != ".." || !is_absolute) {
      kept.push_back(name);
    }
  }
  if (kept.empty()) return is_absolute ? "/" : ".";
  std::string normal;
  for (const std::string_view name : kept) {
    if (is_absolute || !normal.empty()) normal += '/';
    normal += name;
  }
  return normal;
}

std::string JoinPath(std::string_view parent, std::string_view child) {
  if (parent.empty() || parent == ".") return std::string(child);
  std::string path;
  path.reserve(parent.size() + 1 + child.size());
  path += parent;
  if (!parent.ends_with('/') && !child.empty()) path += '/';
  path += child;
  return path;
}

std::string_view ParentOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return path.substr(0, std::max<size_t>(slash, 1));
}

std::string_view NameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool IsWithin(std::string_view path, std::string_view ancestor) {
  return path.starts_with(ancestor) &&
         (path.size() == ancestor.size() || ancestor.ends_with('/') || path[ancestor.size()] == '/');
}

Result<Uri> Uri::Parse(std::string_view text) {
  if (text.empty()) return Error{Errc::kIllegalArgument, "Can not create a Path from an empty string"};
  if (text.find('\0') != std::string_view::npos) {
    return Fail(Errc::kInvalidPath, "The path '{}' holds a NUL character", Printable(text));
  }
  Uri uri;
  if (const size_t colon = text.find(":/"); colon != std::string_view::npos && IsScheme(text.substr(0, colon))) {
    uri.scheme = AsciiLower(text.substr(0, colon));
    text.remove_prefix(colon + 1);
    if (text.starts_with("//") && text.size() > 2) {
      const size_t end = std::min(text.find('/', 2), text.size());
      uri.authority = text.substr(2, end - 2);
      text.remove_prefix(end);
    }
  }
  if (!text.empty()) uri.path = NormalizePath(text);
  return uri;
}

std::string Uri::ToString() const {
  if (scheme.empty()) return path;
  if (authority.empty()) return fmt::format("{}:{}", scheme, path);
  return fmt::format("{}://{}{}{}", scheme, authority, path.empty() || IsAbsolute() ? "" : "/", path);
}

}  // namespace sengi::client
