#include "namenode/blocks/datanodes.h"

#include "base/address.h"
#include "server/log.h"

namespace sengi::namenode {
namespace {

constexpr std::string_view kFactPrefix = "datanode/";
constexpr size_t kMostNumbers = UINT16_MAX;

bool IsSamePlace(const cluster::Peer& a, const cluster::Peer& b) {
  return a.transfer_port() == b.transfer_port() && a.ip_address() == b.ip_address();
}

}  // namespace

double DataNode::UsedFraction() const {
  return load.capacity_bytes() == 0
             ? 1
             : static_cast<double>(load.used_bytes()) / static_cast<double>(load.capacity_bytes());
}

std::string DataNode::Name() const {
  return HostPort{address.ip_address(), static_cast<uint16_t>(address.transfer_port())}.ToString();
}

bool DataNode::AnswersTo(std::string_view name) const {
  const auto port = static_cast<uint16_t>(address.transfer_port());
  const Result<HostPort> parsed = HostPort::Parse(name, port);
  if (!parsed || parsed.value().port != port) return false;
  const std::string& host = parsed.value().host;
  return host == address.ip_address() || host == address.host_name() ||
         (host == "localhost" && address.ip_address() == "127.0.0.1");
}

DataNodes::DataNodes(Namespace& space, const Settings& settings, const Clock& clock, const Uptime& uptime)
    : space_(space), settings_(settings), clock_(clock), uptime_(uptime) {
  for (auto fact = space.facts().lower_bound(kFactPrefix);
       fact != space.facts().end() && fact->first.starts_with(kFactPrefix); ++fact) {
    DataNode& node = *nodes_.emplace_back(std::make_unique<DataNode>());
    node.number = static_cast<NodeNumber>(nodes_.size());
    Decoder in(fact->second);
    node.address.ParseFromString(std::string(in.Bytes()));
    node.rack = in.Bytes();
    in.Numbers(node.is_dead, node.service);
    by_uuid_[node.address.uuid()] = &node;
  }
  Recount();
}

void DataNodes::Store(const DataNode& node) {
  std::string value;
  PutBytes(value, node.address.SerializeAsString());
  PutBytes(value, node.rack);
  PutNumbers(value, node.is_dead, node.service);
  space_.SetFact(fmt::format("{}{:05}", kFactPrefix, node.number), value);
}

DataNode* DataNodes::ByNumber(NodeNumber number) const {
  return number == 0 || number > nodes_.size() ? nullptr : nodes_[number - 1].get();
}

DataNode* DataNodes::ByUuid(std::string_view uuid) const {
  const auto node = by_uuid_.find(absl::string_view(uuid.data(), uuid.size()));
  return node == by_uuid_.end() ? nullptr : node->second;
}

bool DataNodes::IsDisplaced(const DataNode& node) const {
  return node.is_dead && std::ranges::any_of(nodes_, [&](const auto& other) {
           return !other->is_dead && IsSamePlace(other->address, node.address);
         });
}

Result<DataNode*> DataNodes::Register(cluster::Peer address, std::string_view rack) {
  DataNode* node = ByUuid(address.uuid());
  if (node != nullptr && node->IsReachable()) {
    return Fail(Errc::kRetriable, "the DataNode at {} has the same uuid, {}. Was its folder copied?", node->Name(),
                address.uuid());
  }
  if ((node == nullptr && nodes_.size() == kMostNumbers) || (free_slots_.empty() && slots_.size() > kMostNumbers)) {
    return Fail(Errc::kRetriable, "a NameNode takes at most {} DataNodes", kMostNumbers);
  }
  if (node == nullptr) {
    node = nodes_.emplace_back(std::make_unique<DataNode>()).get();
    node->number = static_cast<NodeNumber>(nodes_.size());
    by_uuid_[address.uuid()] = node;
  }
  for (const auto& other : nodes_) {
    if (other.get() != node && !other->is_dead && IsSamePlace(other->address, address)) DeclareDead(*other);
  }
  Retire(*node);
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<Slot>(slots_.size()));
    slots_.push_back(nullptr);
  }
  node->slot = free_slots_.back();
  free_slots_.pop_back();
  slots_[node->slot] = node;
  node->address = std::move(address);
  node->rack = rack.empty() ? "/default-rack" : fmt::format("{}{}", rack.starts_with('/') ? "" : "/", rack);
  node->is_connected = true;
  node->is_dead = false;
  Store(*node);
  Recount();
  server::LogInfo("DataNode {} ({}) has registered", node->Name(), node->address.uuid());
  return node;
}

void DataNodes::Retire(DataNode& node) {
  if (node.slot != kNoSlot) retired_slots_.push_back(node.slot);
  slots_[std::exchange(node.slot, kNoSlot)] = nullptr;
  node.is_connected = node.has_reported = false;
  node.block_count = 0;
  node.deletions.clear();
  node.commands.Clear();
}

void DataNodes::DeclareDead(DataNode& node) {
  server::LogWarning("DataNode {} ({}) is dead", node.Name(), node.address.uuid());
  Retire(node);
  node.is_dead = true;
  Store(node);
  Recount();
}

void DataNodes::Hear(DataNode& node, const cluster::Load& load) {
  node.load = load;
  node.blocks_begun = 0;
  node.is_stale = false;
  node.heard_at = uptime_.Now();
  node.heard_epoch_millis = clock_.EpochMillis();
}

void DataNodes::FinishReport(DataNode& node) {
  node.has_reported = true;
  node.reported_epoch_millis = clock_.EpochMillis();
  Recount();
}

void DataNodes::SetService(DataNode& node, DataNode::Service service) {
  if (std::exchange(node.service, service) == service) return;
  Store(node);
  Recount();
}

void DataNodes::Tick() {
  for (const auto& node : nodes_) {
    const Duration silence = uptime_.Now() - node->heard_at;
    node->is_stale = silence > settings_.stale_after;
    if (!node->is_dead && silence > settings_.dead_after) DeclareDead(*node);
  }
}

void DataNodes::Recount() {
  awaits_reports_ = has_several_racks_ = false;
  serving_count_ = 0;
  const std::string* rack = nullptr;
  for (const auto& node : nodes_) {
    if (node->is_dead) continue;
    awaits_reports_ |= !node->has_reported;
    if (node->service != DataNode::Service::kIn) continue;
    ++serving_count_;
    has_several_racks_ |= rack != nullptr && *rack != node->rack;
    rack = &node->rack;
  }
  if (events_.on_membership_changed) events_.on_membership_changed();
}

}  // namespace sengi::namenode
