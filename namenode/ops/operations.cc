#include "namenode/ops/operations.h"

namespace sengi::namenode {

const Method* FindClientMethod(std::string_view name) {
  static const auto kByName = [] {
    absl::flat_hash_map<std::string_view, const Method*> by_name;
    for (const auto methods : {AclMethods,      AppendMethods,  AttributeMethods,
                               BlockMethods,    ClusterMethods, ConcatMethods,
                               CreateMethods,   DeleteMethods,  ExtendedAttributeMethods,
                               FeatureMethods,  LeaseMethods,   MkdirsMethods,
                               PipelineMethods, QuotaMethods,   ReadMethods,
                               RenameMethods,   StatusMethods,  StoragePolicyMethods,
                               SymlinkMethods,  TruncateMethods}) {
      for (const Method& method : methods()) by_name.emplace(method.name, &method);
    }
    return by_name;
  }();
  const auto method = kByName.find(name);
  return method == kByName.end() ? nullptr : method->second;
}

}  // namespace sengi::namenode
