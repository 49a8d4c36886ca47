<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.goose</groupId>
    <artifactId>goose-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>goose-runtime-parent</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>graph</module>
    <module>optimiser</module>
    <module>history</module>
    <module>core</module>
    <module>ignite</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Naming this profile switches off the next, so the demo builds only what it needs. -->
    <profile>
      <id>demo</id>
    </profile>
    <profile>
      <id>everything</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <modules>
        <module>visualiser</module>
        <module>server</module>
        <module>cli</module>
        <module>tables</module>
        <module>spark</module>
      </modules>
    </profile>
  </profiles>
</project>
