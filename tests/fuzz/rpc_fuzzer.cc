// All that a local stranger sends on an RPC connection. The same bytes are also read as a server's reply.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "server/rpc_dialogue.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace sengi;
  std::string_view input(reinterpret_cast<const char*>(bytes), size);
  std::ignore = wire::ParseReply(input);

  const server::RpcServerOptions options;
  wire::CallParser parser;
  server::RpcDialogue dialogue({.is_local = true, .uid = 54321}, options, parser);
  while (true) {
    const server::RpcDialogue::Step step = dialogue.Next(input);
    Invariant(step.used_bytes <= input.size(), "a step uses only what has arrived");
    Invariant(!step.call || dialogue.caller().user == "54321", "a stranger calls only under their own name");
    if (step.is_last || step.used_bytes == 0) return 0;
    input.remove_prefix(step.used_bytes);
  }
}
