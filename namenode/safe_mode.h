#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "namenode/settings.h"
#include "namenode/tree/history.h"

namespace sengi::namenode {

// The reasons for which the NameNode refuses changes. A start is not one of them.
class SafeMode {
 public:
  SafeMode(const Database& database, const History& history, const Settings& settings, std::filesystem::path folder);

  [[nodiscard]] bool IsOn() const {
    return is_manual_ || is_short_of_space_ || history_.IsInDoubt() || database_.IsWaitingForRoom();
  }
  // For the error that a change gets.
  [[nodiscard]] std::string Explain() const;

  void SetManual(bool is_on) { is_manual_ = is_on; }
  void CheckSpace();

 private:
  const Database& database_;
  const History& history_;
  const Settings& settings_;
  std::filesystem::path folder_;
  bool is_manual_ = false;
  bool is_short_of_space_ = false;
};

}  // namespace sengi::namenode
