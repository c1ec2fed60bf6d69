#include "namenode/blocks/leases.h"

namespace sengi::namenode {

void Leases::OnWriterChanged(InodeId file_id, const Writer* before, const Writer* after) {
  if (before == nullptr) open_files_.insert(file_id);
  if (after == nullptr) open_files_.erase(file_id);
  if (after != nullptr && !after->IsRecovering()) {
    Lease& lease = leases_[after->client];
    lease.files.insert(file_id);
    lease.renewed_at = uptime_.Now();
  }
  if (before == nullptr || before->IsRecovering() || (after != nullptr && after->client == before->client)) return;
  const auto lease = leases_.find(before->client);
  lease->second.files.erase(file_id);
  if (lease->second.files.empty()) leases_.erase(lease);
}

void Leases::Renew(const std::string& client) {
  if (const auto lease = leases_.find(client); lease != leases_.end()) lease->second.renewed_at = uptime_.Now();
}

bool Leases::IsOlderThan(const std::string& client, Duration limit) const {
  const auto lease = leases_.find(client);
  return lease == leases_.end() || uptime_.Now() - lease->second.renewed_at > limit;
}

std::vector<InodeId> Leases::FilesOfLeasesOlderThan(Duration limit) const {
  std::vector<InodeId> files;
  for (const auto& [client, lease] : leases_) {
    if (uptime_.Now() - lease.renewed_at > limit) files.insert(files.end(), lease.files.begin(), lease.files.end());
  }
  return files;
}

}  // namespace sengi::namenode
