<!-- What Sengi changes in MapReduce's defaults. The user's mapred-site.xml wins. -->
<configuration>
  <property name="mapreduce.jobhistory.admin.address" value="127.0.0.1:10033"/>
  <property name="mapreduce.jobhistory.webapp.address" value="127.0.0.1:19888"/>
  <property name="yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms" value="100"/>
</configuration>
