#include "fuse/ops/call.h"

#include <cerrno>

namespace sengi::fuse {
namespace {

// The errno alone would not tell the user why.
bool DeservesLog(const Failure& failure) {
  const int number = failure.number;
  return !failure.detail.empty() && (number == EIO || number == EPERM || number == EFBIG || number == ESTALE ||
                                     number == EBUSY || number == EROFS || number == ENOSPC || number == ENOTSUP);
}

Answer<> Run(fuse_req_t request, Mount& mount, const NodePtr& node,
             const std::function<Answer<>(const Call&)>& operation) {
  client::FileSystem* client = &mount.accounts.own();
  if (mount.options.is_shared) {
    BOOST_OUTCOME_TRY(client, mount.accounts.ClientOf(fuse_req_ctx(request)->uid));
  }
  return operation({request, mount, node, *client});
}

}  // namespace

Answer<> Call::ReplyDone() const {
  fuse_reply_err(request, 0);
  return Done();
}

Answer<NodePtr> Call::FindChild(std::string_view name) const {
  const auto names = mount.tree.UseNames();
  const Answer<std::string> path = mount.tree.PathOfChild(*node, name);
  if (!path) return path.error().number == EINVAL ? Failure(ENOENT) : path.error();
  const Instant asked_at = SystemClock().Now();
  BOOST_OUTCOME_TRY(const client::FileStatus status, client.LinkStat(path.value()));
  return mount.Admit(node, status, asked_at);
}

fuse_entry_param Call::EntryOf(Node& child) const {
  const Attributes::View view = child.attributes.Get();
  return {.ino = child.number,
          .attr = view.status,
          .attr_timeout = mount.SecondsValid(view),
          .entry_timeout = mount.options.entry_timeout.count()};
}

void Dispatch(fuse_req_t request, fuse_ino_t number, const std::function<Answer<>(const Call&)>& operation) {
  Mount& mount = *static_cast<Mount*>(fuse_req_userdata(request));
  const NodePtr node = mount.tree.Find(number);
  const Answer<> answer = node ? Run(request, mount, node, operation) : Failure(ESTALE);
  if (answer) return;
  if (DeservesLog(answer.error())) Log(fmt::format("{}: {}", mount.tree.PathOf(*node), answer.error().detail));
  fuse_reply_err(request, answer.error().number);
}

}  // namespace sengi::fuse
