<!-- What Sengi changes in YARN's defaults. The user's yarn-site.xml wins. -->
<configuration>
  <property name="yarn.resourcemanager.hostname" value="127.0.0.1"/>
  <property name="yarn.resourcemanager.webapp.address" value="${yarn.resourcemanager.hostname}:8088"/>
  <property name="yarn.nodemanager.hostname" value="127.0.0.1"/>
  <property name="yarn.nodemanager.admin-env.LD_PRELOAD" value="${sengi.yarn.preload}"/>
  <property name="yarn.nodemanager.aux-services" value="mapreduce_shuffle"/>
  <!-- A modern JVM reserves more address space than this check allows. -->
  <property name="yarn.nodemanager.vmem-check-enabled" value="false"/>
  <!-- By default a disk that is 90% full makes the only node unhealthy, and jobs wait for ever. -->
  <property name="yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage" value="100"/>
  <property name="yarn.scheduler.capacity.root.queues" value="default"/>
  <property name="yarn.scheduler.capacity.root.default.capacity" value="100"/>
  <property name="yarn.scheduler.capacity.maximum-am-resource-percent" value="0.5"/>
  <!-- A container is handed out at a heartbeat, and one node cannot flood the ResourceManager. -->
  <property name="yarn.resourcemanager.nodemanagers.heartbeat-interval-ms" value="100"/>
</configuration>
