#include "datanode/settings.h"

#include <algorithm>

namespace sengi::datanode {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;

Result<TransferSettings> TransferSettingsOf(const Config& config) {
  TransferSettings settings;
  BOOST_OUTCOME_TRY(settings.most_transfers, config.Number("dfs.datanode.max.transfer.threads", 1));
  BOOST_OUTCOME_TRY(settings.answer_timeout, config.Duration("dfs.client.socket-timeout", milliseconds(1)));
  BOOST_OUTCOME_TRY(settings.stall_timeout, config.Duration("dfs.datanode.socket.write.timeout", milliseconds(1)));
  BOOST_OUTCOME_TRY(settings.dials_host_names, config.Flag("dfs.datanode.use.datanode.hostname"));
  // Hadoop takes zero to mean never.
  for (milliseconds* timeout : {&settings.answer_timeout, &settings.stall_timeout}) {
    if (timeout->count() == 0 || *timeout > hours(24 * 7)) *timeout = hours(24 * 7);
  }
  return settings;
}

// As in Hadoop, a negative period or a rate of zero turns the scanner off, and a period of zero means three weeks.
Result<ScannerSettings> ScannerSettingsOf(const Config& config) {
  constexpr std::string_view kPeriodKey = "dfs.datanode.scan.period.hours";
  ScannerSettings settings;
  BOOST_OUTCOME_TRY(settings.bytes_per_second, config.Number("dfs.block.scanner.volume.bytes.per.second"));
  if (settings.bytes_per_second == 0 || config.Text(kPeriodKey).starts_with('-')) return settings;
  BOOST_OUTCOME_TRY(const milliseconds period, config.Duration(kPeriodKey, hours(1)));
  settings.period = period.count() == 0 ? hours(21 * 24) : period;
  return settings;
}

}  // namespace

Result<Settings> Settings::From(const Config& config) {
  Settings settings;
  BOOST_OUTCOME_TRY(settings.namenode, NameNodeAddress(config));
  BOOST_OUTCOME_TRY(settings.transfer_address, ConfiguredAddress(config, kTransferAddressKey, 9866));
  BOOST_OUTCOME_TRY(settings.ipc_address, ConfiguredAddress(config, kIpcAddressKey, 9867));
  settings.advertised_host = config.Text("dfs.datanode.hostname");
  BOOST_OUTCOME_TRY(settings.advertised_transfer_port, config.Number("sengi.datanode.advertised.port", 0, UINT16_MAX));
  BOOST_OUTCOME_TRY(settings.advertised_ipc_port, config.Number("sengi.datanode.advertised.ipc.port", 0, UINT16_MAX));
  settings.rack = config.Text("sengi.datanode.rack");

  BOOST_OUTCOME_TRY(const std::vector<std::filesystem::path> folders, config.Folders("dfs.datanode.data.dir"));
  for (const std::filesystem::path& folder : folders) {
    const std::filesystem::path normal = (std::filesystem::absolute(folder) / "").parent_path();
    if (std::ranges::count(settings.folders, normal) == 0) settings.folders.push_back(normal);
  }
  BOOST_OUTCOME_TRY(settings.reserved_bytes, config.Number("dfs.datanode.du.reserved"));
  BOOST_OUTCOME_TRY(settings.quarantine_time,
                    config.Duration("sengi.datanode.quarantine.time", std::chrono::seconds(1)));

  BOOST_OUTCOME_TRY(settings.transfer, TransferSettingsOf(config));
  BOOST_OUTCOME_TRY(settings.scanner, ScannerSettingsOf(config));
  return settings;
}

}  // namespace sengi::datanode
