#include "fsshell/expand.h"

#include <filesystem>

#include "client/glob.h"

namespace sengi::fsshell {
namespace {

using client::Location;
using client::Uri;

Result<Uri> ParsePath(Shell& shell, std::string_view text) {
  Result<Uri> uri = Uri::Parse(text);
  if (!uri) return shell.Misuse(uri.error().detail);
  return uri;
}

// Where the path starts: the root, or the working directory.
Result<Location> OriginOf(Shell& shell, const Uri& uri) {
  if (uri.IsAbsolute() && !uri.scheme.empty()) return shell.context().Resolve(uri.WithPath("/"));
  const Uri origin = uri.scheme.empty() && shell.working_directory() ? *shell.working_directory() : uri.WithPath(".");
  return shell.context().Resolve(uri.IsAbsolute() ? origin.WithPath("/") : origin);
}

std::string PathFrom(std::string_view origin, const std::string& path) {
  return client::NormalizePath(path.starts_with('/') ? path : client::JoinPath(origin, path));
}

// As Hadoop shows a match: in the style of the pattern, but normalised.
std::string ShownLike(const Uri& pattern, const Location& origin, const std::string& path) {
  if (!pattern.scheme.empty()) return fmt::format("{}://{}{}", pattern.scheme, pattern.authority, path);
  if (pattern.IsAbsolute()) return path;
  return std::filesystem::path(path).lexically_relative(origin.path);
}

std::string Unescape(std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
    text += pattern[i];
  }
  return text;
}

Result<std::vector<Item>> GlobItems(const Uri& pattern, const Location& origin, Links links) {
  auto matches = client::Glob(*origin.file_system, PathFrom(client::EscapeGlob(origin.path), pattern.path));
  if (!matches) return matches.error();
  std::vector<Item> items;
  for (auto& [path, status] : matches.value()) {
    Item& item =
        items.emplace_back(Item{ShownLike(pattern, origin, path), {origin.file_system, path}, std::move(status)});
    if (links == Links::kFollow || !item.IsDirectory()) continue;
    BOOST_OUTCOME_TRY(item.LookUpLink());
  }
  SortByPath(items);
  return items;
}

}  // namespace

Result<Item> LiteralItem(Shell& shell, std::string_view text) {
  BOOST_OUTCOME_TRY(const Uri uri, ParsePath(shell, text));
  BOOST_OUTCOME_TRY(const Location origin, OriginOf(shell, uri));
  Item item{std::string(text), {origin.file_system, PathFrom(origin.path, uri.path)}};
  BOOST_OUTCOME_TRY(item.LookUp());
  return item;
}

Result<Item> LocalItem(Shell& shell, std::string_view text) {
  BOOST_OUTCOME_TRY(const Uri uri, ParsePath(shell, text));
  std::string shown(uri.scheme == "file" ? uri.path : text);
  if (text.ends_with('/') && !shown.ends_with('/')) shown += '/';
  // The kernel resolves "link/.." through the link, and so must this.
  std::error_code problem;
  std::filesystem::path path = std::filesystem::absolute(shown, problem);
  if (!problem && shown.find("..") != std::string::npos) {
    path = std::filesystem::weakly_canonical(path.parent_path(), problem) / path.filename();
  }
  if (problem) return ErrorFromErrno(problem.value(), shown);
  BOOST_OUTCOME_TRY(auto disk, shell.context().LocalFileSystem());
  Item item{shown, {std::move(disk), client::NormalizePath(path.native())}};
  BOOST_OUTCOME_TRY(item.LookUp());
  item.is_followed_link = item.IsDirectory() && std::filesystem::is_symlink(item.path(), problem);
  return item;
}

std::vector<Item> LocalItems(Shell& shell, std::span<const std::string> texts) {
  std::vector<Item> items;
  for (const std::string& text : texts) {
    if (Result<Item> item = LocalItem(shell, text)) {
      items.push_back(std::move(item.value()));
    } else {
      shell.Report(item.error());
    }
  }
  return items;
}

Result<std::vector<Item>> Matches(Shell& shell, std::string_view pattern, Links links) {
  BOOST_OUTCOME_TRY(const Uri uri, ParsePath(shell, pattern));
  BOOST_OUTCOME_TRY(const Location origin, OriginOf(shell, uri));
  if (client::HasWildcard(uri.path)) return GlobItems(uri, origin, links);
  Item item{Unescape(pattern), {origin.file_system, PathFrom(origin.path, Unescape(uri.path))}};
  BOOST_OUTCOME_TRY(links == Links::kFollow ? item.LookUp() : item.LookUpLink());
  if (item.status) item.shown = ShownLike(uri, origin, item.path());
  return std::vector{std::move(item)};
}

std::vector<Item> Expand(Shell& shell, std::span<const std::string> patterns, Links links) {
  std::vector<Item> items;
  for (const std::string& pattern : patterns) {
    if (shell.is_stopped()) return {};
    Result<std::vector<Item>> matches = Matches(shell, pattern, links);
    if (!matches) {
      shell.Report(matches.error());
    } else if (matches.value().empty()) {
      shell.Report(NoMatch(pattern));
    } else {
      std::ranges::move(matches.value(), std::back_inserter(items));
    }
  }
  return items;
}

Error NoMatch(std::string_view pattern) { return PathError({.shown = std::string(pattern)}, Errc::kNotFound); }

}  // namespace sengi::fsshell
