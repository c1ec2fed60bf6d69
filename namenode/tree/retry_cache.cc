#include "namenode/tree/retry_cache.h"

#include "namenode/store/coding.h"

namespace sengi::namenode {
namespace {

constexpr int64_t kLifeMillis = int64_t{10} * 60 * 1000;  // Apache's.
constexpr int64_t kExpiryIntervalMillis = int64_t{60} * 1000;

}  // namespace

void RetryCache::Answers::Add(int32_t call_id, std::string_view answer) {
  const std::pair entry(call_id, static_cast<uint32_t>(records.size()));
  offsets.insert(offsets.empty() || offsets.back() < entry ? offsets.end() : std::ranges::lower_bound(offsets, entry),
                 entry);
  PutNumbers(records, call_id);
  PutBytes(records, answer);
}

std::optional<std::string> RetryCache::Answers::Find(int32_t call_id) const {
  if (offsets.empty() || offsets.back().first < call_id) return std::nullopt;
  const auto entry = std::ranges::lower_bound(offsets, std::pair(call_id, uint32_t{0}));
  if (entry->first != call_id) return std::nullopt;
  Decoder in(std::string_view(records).substr(entry->second));
  in.Number();
  return std::string(in.Bytes());
}

Result<> RetryCache::LoadIndex() {
  return database_.Scan(Table::kRetryIndex, [this](std::string_view key, std::string_view value) {
    Pack pack{.folded_millis = static_cast<int64_t>(NumberInKey(key))};
    Decoder(value).Numbers(pack.first_call_id, pack.last_call_id);
    last_fold_millis_ = pack.folded_millis;
    AddPack(std::string(key.substr(kNumberedKeyBytes)), pack);
    return true;
  });
}

void RetryCache::AddPack(std::string client_id, const Pack& pack) {
  Client& client = clients_[std::move(client_id)];
  client.packs.push_back(pack);
  client.last_call_id = std::max(client.last_call_id, pack.last_call_id);
}

RetryCache::Lookup RetryCache::Find(const CallKey& call) {
  if (const auto answers = unfolded_.find(call.client_id); answers != unfolded_.end()) {
    if (auto answer = answers->second.Find(call.call_id)) return {.answer = std::move(answer)};
  }
  const auto client = clients_.find(call.client_id);
  if (client == clients_.end() || client->second.last_call_id < call.call_id) return {};
  for (const Pack& pack : client->second.packs) {
    if (call.call_id < pack.first_call_id || call.call_id > pack.last_call_id) continue;
    std::string key = KeyOf(Table::kRetryAnswers, pack.folded_millis, call.client_id);
    const auto answers = packed_.find(key);
    if (answers == packed_.end()) return {.load = LoadPack(std::move(key))};
    if (auto answer = answers->second.Find(call.call_id)) return {.answer = std::move(answer)};
  }
  return {};
}

Load RetryCache::LoadPack(std::string key) {
  return [this, key = std::move(key)]() -> Result<Install> {
    BOOST_OUTCOME_TRY(const auto row, database_.Get(key));
    const std::string records = row.value_or("");
    Answers answers;
    for (Decoder in(records); in.HasMore();) {
      const auto call_id = in.Number<int32_t>();
      answers.Add(call_id, in.Bytes());
    }
    return Install([this, key, answers = std::move(answers)] {
      packed_.try_emplace(key, answers);
      return Ok();
    });
  };
}

void RetryCache::Add(const CallKey& call, std::string_view answer) {
  unfolded_[call.client_id].Add(call.call_id, answer);
}

void RetryCache::Fold(int64_t now_millis, RowBatch& rows) {
  last_fold_millis_ = std::max(now_millis, last_fold_millis_ + 1);  // It is in the keys, so it must not repeat.
  for (auto& [client_id, answers] : unfolded_) {
    const Pack pack{last_fold_millis_, answers.offsets.front().first, answers.offsets.back().first};
    std::string range;
    PutNumbers(range, pack.first_call_id, pack.last_call_id);
    rows.Put(KeyOf(Table::kRetryIndex, pack.folded_millis, client_id), range);
    std::string key = KeyOf(Table::kRetryAnswers, pack.folded_millis, client_id);
    rows.Put(key, answers.records);
    packed_.emplace(std::move(key), std::move(answers));
    AddPack(client_id, pack);
  }
  unfolded_.clear();

  if (now_millis - last_expiry_millis_ < kExpiryIntervalMillis) return;
  last_expiry_millis_ = now_millis;
  const int64_t oldest = std::max<int64_t>(0, now_millis - kLifeMillis);
  for (const Table table : {Table::kRetryAnswers, Table::kRetryIndex}) {
    rows.DeleteRange(KeyOf(table), KeyOf(table, oldest));
  }
  for (auto& [id, client] : clients_) {
    std::erase_if(client.packs, [oldest](const Pack& pack) { return pack.folded_millis < oldest; });
  }
  absl::erase_if(clients_, [](const auto& client) { return client.second.packs.empty(); });
}

void RetryCache::OnFolded() { packed_.clear(); }

}  // namespace sengi::namenode
