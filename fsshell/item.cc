#include "fsshell/item.h"

#include <algorithm>

namespace sengi::fsshell {
namespace {

// As java.net.URI quotes a path.
std::string QuoteForUri(std::string_view path) {
  constexpr std::string_view kQuoted = " \"#%<>?[\\]^`{|}\x7f";
  std::string quoted;
  for (const char c : path) {
    if (static_cast<unsigned char>(c) < ' ' || kQuoted.find(c) != std::string_view::npos) {
      quoted += fmt::format("%{:02X}", c);
    } else {
      quoted += c;
    }
  }
  return quoted;
}

std::string SortKey(std::string_view path) {
  std::string key = QuoteForUri(path);
  // Java compares UTF-16, in which U+E000 to U+FFFF come after the characters that take four bytes here.
  std::ranges::replace(key, '\xee', '\xf8');
  std::ranges::replace(key, '\xef', '\xf9');
  return key;
}

Result<> SetStatus(Item& item, Result<client::FileStatus> status) {
  item.status.reset();
  if (status) {
    item.status = std::move(status.value());
  } else if (status.error().code != Errc::kNotFound) {
    return status.error();
  }
  return Ok();
}

}  // namespace

bool Item::LooksLikeDirectory() const {
  const std::string_view last = client::NameOf(shown);
  return last.empty() || last == "." || last == "..";
}

Item Item::Child(std::string_view name) const { return {client::JoinPath(shown, name), at.Child(name)}; }

Result<> Item::LookUp() { return SetStatus(*this, fs().Stat(path())); }

Result<> Item::LookUpLink() { return SetStatus(*this, fs().LinkStat(path())); }

Error PathError(const Item& item, Errc code, std::string_view words) {
  const Error plain{code};
  return Fail(code, "`{}': {}", item.shown, words.empty() ? plain.Message() : words);
}

Result<> RequireDirectory(const Item& item) {
  if (!item.status) return PathError(item, Errc::kNotFound);
  if (!item.IsDirectory()) return PathError(item, Errc::kParentNotDirectory);
  return Ok();
}

Result<> RequireNotDirectory(const Item& item) {
  if (item.IsDirectory()) return PathError(item, Errc::kIsDirectory);
  return Ok();
}

Result<> RequireParent(const Item& item) {
  Item parent{.at = item.LooksLikeDirectory() ? item.at : item.at.Parent()};
  BOOST_OUTCOME_TRY(parent.LookUp());
  if (parent.status) return Ok();
  Error error = PathError(item, Errc::kNotFound);
  const std::string in_full = item.at.ToUri().WithPath(QuoteForUri(item.path())).ToString();
  if (item.shown != in_full && item.shown != in_full + "/") error.detail += fmt::format(": `{}'", in_full);
  return error;
}

void SortByPath(std::vector<Item>& items) {
  if (items.size() < 2) return;
  std::vector<std::pair<std::string, size_t>> order;
  order.reserve(items.size());
  for (const Item& item : items) order.emplace_back(SortKey(item.path()), order.size());
  std::ranges::sort(order);
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const auto& [key, index] : order) sorted.push_back(std::move(items[index]));
  items = std::move(sorted);
}

}  // namespace sengi::fsshell
