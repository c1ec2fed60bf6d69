/** Where Apache's answer is a fault that Sengi does not copy. docs/clients.md lists them. */
class KnownDifferences {
  /** Apache says whether a file exists below a directory that the caller may not enter. */
  static boolean isLeak(String call, Side.Answer apache, Side.Answer sengi) {
    return call.matches("read|getFileChecksum|getFileBlockLocations") && apache.value().endsWith("FileNotFoundException")
        && sengi.threw() && sengi.message().contains("access=EXECUTE");
  }

  /** After these Apache's tree is damaged, so the sequence cannot go on. */
  static boolean isFailureOfApache(String call, Side.Answer apache, Side.Answer sengi) {
    // After a short block the client itself overruns the last block, having sent any part of the data.
    if (apache.threw() && apache.message().contains("lastByteOffsetInBlock")) {
      return true;
    }
    if (!apache.threw() || sengi.threw()) {
      return false;
    }
    boolean failedAnAppendAfterAShortBlock = apache.message().contains("are bad");
    boolean failedToReadAFileOpenForAppend = apache.value().endsWith(".ChecksumException");
    boolean lostTheFileToOverwrite = call.contains("OVERWRITE") && apache.value().endsWith("NSQuotaExceededException");
    return failedAnAppendAfterAShortBlock || failedToReadAFileOpenForAppend || lostTheFileToOverwrite;
  }
}
