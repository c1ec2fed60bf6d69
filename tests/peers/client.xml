<!-- The Java client alone, as an application would depend on it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>sengi</groupId><artifactId>client</artifactId><version>1</version>
  <properties><hadoop.version>3.4.2</hadoop.version></properties>
  <dependencies>
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-client</artifactId><version>${hadoop.version}</version></dependency>
  </dependencies>
</project>
