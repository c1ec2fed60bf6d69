#include "base/clock.h"
#include "base/file.h"
#include "fsshell/admin/admin_commands.h"
#include "fsshell/copy/whole_file.h"
#include "fsshell/expand.h"
#include "fsshell/format.h"
#include "wire/proto/cluster.pb.h"

namespace sengi::fsshell {
namespace {

Result<> ReadBackup(client::Admin& admin, client::FileWriter& writer) {
  cluster::ReadBackupRequest request;
  cluster::ReadBackupResponse response;
  do {
    BOOST_OUTCOME_TRY(CallSengi(admin, "readBackup", request, response));
    BOOST_OUTCOME_TRY(writer.Write(response.piece()));
    request.set_backup_id(response.backup_id());
  } while (!response.is_last());
  return writer.Sync();
}

}  // namespace

Result<> FetchImage(Shell& shell, Arguments& arguments) {
  BOOST_OUTCOME_TRY(client::Admin* const admin, AdminOf(shell));
  BOOST_OUTCOME_TRY(const Item directory, LocalItem(shell, arguments.operands[0]));
  if (directory.status) {
    BOOST_OUTCOME_TRY(RequireDirectory(directory));
  }
  const int64_t now = SystemClock().EpochMillis();
  const Item file =
      directory.Child(fmt::format("namespace-{}.{:03}Z.backup", FormatUtcTime(now, "%Y%m%dT%H%M%S"), now % 1000));
  UnfinishedFiles unfinished;
  BOOST_OUTCOME_TRY(WriteWholeFile(unfinished, file, {.create = {.mode = 0600}},
                                   [&](client::FileWriter& writer) { return ReadBackup(*admin, writer); }));
  BOOST_OUTCOME_TRY(SyncDirectory(directory.path()));
  shell.console().Line("{}", file.shown);
  return Ok();
}

}  // namespace sengi::fsshell
