<!-- What Sengi changes in MapReduce's defaults. The user's mapred-site.xml wins. -->
<configuration>
  <!-- No history server runs, so a client must not wait for one. Hadoop ignores a value that is literally empty. -->
  <property name="mapreduce.jobhistory.address" value="${env.SENGI_JOB_HISTORY_ADDRESS:-}"/>
  <property name="yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms" value="100"/>
</configuration>
