#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "client/types.h"

// Permissions, ACLs and extended attributes as Hadoop writes and reads them in text.
namespace sengi::client {

// "r-x" for 5.
std::string FormatPermissions(unsigned bits);
std::string FormatHex(std::string_view bytes, std::string_view separator = "");

// Entries between commas, such as "user:ann:rw-,default:mask::r-x". Errors are in Hadoop's words.
Result<std::vector<AclEntry>> ParseAclSpec(std::string_view spec, bool with_permissions);
std::string FormatAclEntry(const AclEntry& entry);

// `encoding` is "text", "hex" or "base64".
std::string EncodeXattrValue(std::string_view value, std::string_view encoding);
// Takes what any of those gives, and bare text.
Result<std::string> DecodeXattrValue(std::string_view text);

}  // namespace sengi::client
