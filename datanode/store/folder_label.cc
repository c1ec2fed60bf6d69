#include "datanode/store/folder_label.h"

#include "base/file.h"
#include "base/text.h"

namespace sengi::datanode {
namespace {

constexpr std::string_view kFileName = "VERSION";
constexpr std::string_view kLayout = "1";

}  // namespace

Result<std::optional<FolderLabel>> FolderLabel::Read(const std::filesystem::path& root) {
  const std::filesystem::path path = root / kFileName;
  const Result<std::string> text = ReadWholeFile(path);
  if (!text && text.error().code == Errc::kNotFound) return std::optional<FolderLabel>();
  if (!text) return text.error();
  FolderLabel label;
  std::string_view layout;
  for (const std::string_view line : Split(text.value(), '\n')) {
    const std::string_view key = line.substr(0, line.find('='));
    const std::string_view value = Trim(line.substr(std::min(line.size(), key.size() + 1)));
    if (key == "sengiDataNodeLayout") layout = value;
    if (key == "datanodeUuid") label.datanode_uuid = value;
    if (key == "clusterID") label.cluster_id = value;
    if (key == "folder") label.folders.emplace_back(value);
  }
  if (!layout.empty() && layout != kLayout) {
    return Fail(Errc::kUnsupported, "{} has layout {}, but this release of Sengi reads only layout {}", root.native(),
                layout, kLayout);
  }
  if (layout.empty() || label.datanode_uuid.empty() || label.cluster_id.empty()) {
    return Fail(Errc::kCorrupt, "{} is damaged, or is not a Sengi DataNode's", path.native());
  }
  return std::optional(label);
}

Result<> FolderLabel::Write(const std::filesystem::path& root) const {
  std::string text =
      fmt::format("sengiDataNodeLayout={}\ndatanodeUuid={}\nclusterID={}\n", kLayout, datanode_uuid, cluster_id);
  for (const std::string& folder : folders) text += fmt::format("folder={}\n", folder);
  return ReplaceFileDurably(root / kFileName, text);
}

}  // namespace sengi::datanode
