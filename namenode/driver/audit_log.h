#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/config.h"
#include "namenode/driver/method.h"
#include "namenode/store/worker.h"

namespace sengi::namenode {

// Who did what, in the format of Apache's hdfs-audit.log. The loop's thread, which it is for, only copies each call's
// words into a batch; another thread formats and writes them.
class AuditLog {
 public:
  // Null if sengi.namenode.audit is "off".
  static Result<std::unique_ptr<AuditLog>> Open(const Config& config, const Clock& clock);
  // Writes what is left.
  ~AuditLog();

  void Record(const Method& method, const Txn& txn, const Result<>& result);
  void Flush();

 private:
  struct Entry {
    int64_t epoch_millis;
    std::string_view method;
    std::optional<Errc> error;
    uint32_t sizes[4];  // Of its user, address, source and destination in Batch::words.
  };
  struct Batch {
    std::vector<Entry> entries;
    std::string words;
    uint64_t dropped_before = 0;
  };

  AuditLog(std::function<void(std::string_view)> write, const Clock& clock, bool records_all)
      : write_(std::move(write)), clock_(clock), records_all_(records_all) {}
  void Write(const Batch& batch) const;

  const std::function<void(std::string_view)> write_;
  const Clock& clock_;
  const bool records_all_;
  Batch batch_;
  std::atomic<size_t> unwritten_batches_ = 0;
  Worker writer_;
};

}  // namespace sengi::namenode
