#pragma once

#include "client/admin.h"
#include "fsshell/command.h"

// The operator's tools.
namespace sengi::fsshell {

// Of the default file system. It lives as long as the shell.
Result<client::Admin*> AdminOf(Shell& shell);

// A call that only Sengi's NameNode takes.
Result<> CallSengi(client::Admin& admin, std::string_view method, const google::protobuf::MessageLite& request,
                   google::protobuf::MessageLite& response);

CommandFunction Report, PrintTopology;
CommandFunction FetchImage;

const Command& FsckCommand();
const Command& BalancerCommand();
int RunGetConf(Config config, std::span<const std::string> words);

}  // namespace sengi::fsshell
