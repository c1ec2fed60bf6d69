#include "datanode/transfer/token_keeper.h"

#include "wire/proto/data_transfer.pb.h"

namespace sengi::datanode {

void TokenKeeper::SetCluster(std::string_view cluster_id) {
  auto tokens = std::make_shared<const server::BlockTokens>(secret_, cluster_id, clock_);
  const std::lock_guard lock(mutex_);
  tokens_ = std::move(tokens);
}

Result<std::shared_ptr<const server::BlockTokens>> TokenKeeper::Current() const {
  const std::lock_guard lock(mutex_);
  if (!tokens_) return Error{Errc::kInvalidToken, "This DataNode has not joined a cluster yet"};
  return tokens_;
}

Result<> TokenKeeper::Check(const wire::BaseHeaderProto& header, server::BlockAccess access) const {
  BOOST_OUTCOME_TRY(const auto tokens, Current());
  return tokens->Verify(header.token().identifier(), header.token().password(), header.block().blockid(), access);
}

Result<> TokenKeeper::Sign(wire::BaseHeaderProto& header, server::BlockAccess access) const {
  BOOST_OUTCOME_TRY(const auto tokens, Current());
  const server::BlockToken minted = tokens->Mint(header.block().blockid(), access);
  wire::TokenProto& token = *header.mutable_token();
  token.set_identifier(minted.identifier.data(), minted.identifier.size());
  token.set_password(minted.password.data(), minted.password.size());
  token.set_kind(std::string(server::BlockToken::kKind));
  token.set_service("");
  return Ok();
}

}  // namespace sengi::datanode
