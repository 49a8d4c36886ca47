<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.goose</groupId>
    <artifactId>goose-samples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>goose-sample-executor</artifactId>
  <description>An executor of child JVMs, written from the public API alone.</description>

  <properties>
    <module.name>dev.goose.samples.executor</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-runtime</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
