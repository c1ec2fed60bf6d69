#include "namenode/driver/durable_replies.h"

namespace sengi::namenode {

DurableReplies::DurableReplies(Namespace& space) : space_(space) {
  space.OnDurable([this] {
    std::vector<Waiting>& due = by_group_[space_.Durable() % by_group_.size()];
    for (Waiting& waiting : due)
      waiting.error ? waiting.reply.Fail(*waiting.error) : waiting.reply.Send(waiting.response);
    due.clear();
  });
}

void DurableReplies::Send(server::RpcReply reply, Sequence observed, std::string_view response) {
  if (observed <= space_.Durable()) return reply.Send(response);
  by_group_[observed % by_group_.size()].push_back({std::move(reply), std::string(response)});
}

void DurableReplies::Fail(server::RpcReply reply, Sequence observed, Error error) {
  if (observed <= space_.Durable()) return reply.Fail(error);
  by_group_[observed % by_group_.size()].push_back({std::move(reply), {}, std::move(error)});
}

}  // namespace sengi::namenode
