#include "namenode/blocks/host_lists.h"

#include <sstream>

#include "base/file.h"
#include "base/text.h"

namespace sengi::namenode {
namespace {

Result<std::vector<std::string>> ReadHosts(const Config& config, std::string_view key) {
  std::vector<std::string> hosts;
  if (config.Text(key).empty()) return hosts;
  const Result<std::string> text = ReadWholeFile(config.Text(key));
  if (!text) return Fail(text.error().code, "{}: {}", key, text.error().Message());
  for (const std::string_view line : Split(text.value(), '\n')) {
    std::istringstream words{std::string(line.substr(0, line.find('#')))};
    for (std::string host; words >> host;) hosts.push_back(host);
  }
  return hosts;
}

bool IsListed(const std::vector<std::string>& hosts, const DataNode& node) {
  return std::ranges::any_of(hosts, [&](const std::string& host) { return node.AnswersTo(host); });
}

}  // namespace

Result<HostLists> HostLists::Read(const Config& config) {
  HostLists lists;
  BOOST_OUTCOME_TRY(lists.included_, ReadHosts(config, "dfs.hosts"));
  BOOST_OUTCOME_TRY(lists.excluded_, ReadHosts(config, "dfs.hosts.exclude"));
  return lists;
}

bool HostLists::Admits(const DataNode& node) const { return included_.empty() || IsListed(included_, node); }

void HostLists::Apply(DataNodes& nodes, DataNode& node) const {
  if (Admits(node) && !IsListed(excluded_, node)) {
    nodes.SetService(node, DataNode::Service::kIn);
  } else if (node.service == DataNode::Service::kIn) {
    nodes.SetService(node, DataNode::Service::kLeaving);
  }
}

}  // namespace sengi::namenode
