<?xml version="1.0" encoding="UTF-8"?>
<!-- Until SENGI_TRUSTED_NETWORKS names a network, 0.0.0.0 means the container's own loopback. -->
<configuration>
  <property name="sengi.trusted.networks" value="${env.SENGI_TRUSTED_NETWORKS:-}"/>
  <property name="dfs.namenode.rpc-bind-host" value="0.0.0.0"/>
  <property name="dfs.namenode.http-address" value="0.0.0.0:9870"/>
  <property name="dfs.datanode.address" value="0.0.0.0:9866"/>
  <property name="dfs.datanode.ipc.address" value="0.0.0.0:9867"/>
  <property name="dfs.datanode.http.address" value="0.0.0.0:9864"/>
  <property name="dfs.datanode.hostname" value="${env.SENGI_HOSTNAME:-localhost}"/>
</configuration>
