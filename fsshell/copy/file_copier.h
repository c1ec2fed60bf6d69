#pragma once

#include <semaphore>
#include <string>
#include <vector>

#include "base/result.h"
#include "fsshell/copy/progress.h"
#include "fsshell/copy/unfinished_files.h"
#include "fsshell/item.h"
#include "fsshell/shell.h"

namespace sengi::fsshell {

struct CopyOptions {
  bool may_replace = false;
  bool is_direct = false;
  bool is_lazy = false;
  bool verifies_checksums = true;
  bool writes_crc_files = false;
  bool removes_sources = false;
  std::string kept;  // Letters of -cp's -p: t, o, p, a and x.

  [[nodiscard]] bool Keeps(char letter) const { return kept.find(letter) != std::string::npos; }
};

// Copies single files. Safe from any number of threads, and its memory does not grow with them.
class FileCopier {
 public:
  FileCopier(const Shell& shell, CopyOptions options, const std::vector<Item>& sources);

  // `target` has its status.
  Result<> Copy(const Item& source, const Item& target);
  Result<> CopyStream(client::FileReader& stream, const Item& source, const Item& target);
  Result<> KeepAttributes(const Item& source, const Item& target) const;

  [[nodiscard]] const CopyOptions& options() const { return options_; }

 private:
  // A large file fills its writer's whole window, and a few of them fill any link or disk.
  static constexpr int kMostLargeFiles = 4;

  Result<> WriteCrcFile(const Item& target);

  CopyOptions options_;
  std::counting_semaphore<> large_file_slots_{kMostLargeFiles};
  UnfinishedFiles unfinished_;
  Progress progress_;
};

}  // namespace sengi::fsshell
