#include "fsshell/hints.h"

#include <algorithm>

#include "base/text.h"

namespace sengi::fsshell {
namespace {

struct Advice {
  std::optional<Errc> code;
  std::string_view commands;  // Between spaces; empty for all.
  std::string_view fragment;  // Of the message.
  std::string_view text;
};

// The first that fits is given.
constexpr Advice kAdvice[] = {
    {std::nullopt, "", "web port",
     "that port serves the web; calls go to the port in fs.defaultFS, which is usually 8020 or 9000"},
    {Errc::kUnreachable, "", "", "start the cluster with start-dfs.sh, or name another with -fs hdfs://HOST:PORT"},
    {Errc::kNotFound, "mkdir", "", "-mkdir -p also creates the missing parents"},
    {Errc::kNotFound, "", "directory: `hdfs:", "create the parent first, with -mkdir -p"},
    {Errc::kAlreadyExists, "put copyFromLocal moveFromLocal get copyToLocal cp", "", "-f replaces a file that exists"},
    {Errc::kIsDirectory, "rm", "", "-rm -r removes a directory with all that it holds"},
    {Errc::kNotEmpty, "rmdir", "", "-rm -r removes a directory with all that it holds"},
    {Errc::kIsDirectory, "cat text", "", "to print the files in a directory, name them as 'DIRECTORY/*'"},
    {std::nullopt, "rm rmr", "Failed to move", "-skipTrash deletes without the trash, and for good"},
    {Errc::kSafeMode, "", "", "`hdfs dfsadmin -safemode wait` returns when the cluster takes changes again"},
    {Errc::kNameQuotaExceeded, "", "", "-count -q -v shows a directory's quotas"},
    {Errc::kSpaceQuotaExceeded, "", "", "a write needs room for a whole block on each replica; see -count -q -v"},
    {Errc::kBlockMissing, "", "", "`hdfs fsck PATH -files -blocks -locations` shows which blocks are lost"},
};

}  // namespace

std::optional<std::string_view> AdviceFor(std::string_view command, const Error& error) {
  const auto* advice = std::ranges::find_if(kAdvice, [&](const Advice& row) {
    return row.code.value_or(error.code) == error.code && error.detail.find(row.fragment) != std::string::npos &&
           (row.commands.empty() || std::ranges::count(Split(row.commands, ' '), command) > 0);
  });
  return advice == std::end(kAdvice) ? std::nullopt : std::optional(advice->text);
}

}  // namespace sengi::fsshell
