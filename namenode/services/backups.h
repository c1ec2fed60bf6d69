#pragma once

#include <map>
#include <memory>

#include "namenode/state.h"
#include "namenode/store/backup_file.h"
#include "server/rpc_service.h"

namespace sengi::namenode {

// Serves readBackup, and has a few DataNodes fetch a backup whenever the namespace has changed.
class Backups {
 public:
  Backups(State& state, Poster post) : state_(state), post_(std::move(post)) {}

  void Read(const cluster::ReadBackupRequest& request, server::RpcReply reply);
  void Tick();

 private:
  struct Reader {
    std::unique_ptr<BackupWriter> writer;
    server::RpcReply reply;  // Set while another thread works on `writer`.
    Duration began_at{};
    Duration used_at{};
  };

  void ReadPiece(uint64_t id);
  void Answer(uint64_t id, Result<std::string> piece);

  State& state_;
  Poster post_;
  std::map<uint64_t, std::shared_ptr<Reader>> readers_;
  uint64_t last_id_ = 0;
  Duration last_asked_at_{};
  Duration time_taken_{};  // By the last backup.
  absl::flat_hash_map<Slot, Sequence> asked_for_;
  Worker worker_;
};

}  // namespace sengi::namenode
