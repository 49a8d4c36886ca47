<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.goose</groupId>
    <artifactId>goose-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>goose-samples</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>backtest</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-runtime</artifactId>
    </dependency>
    <!-- A processor path alone would not make the reactor build the processor first. -->
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-processor</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.goose</groupId>
              <artifactId>goose-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>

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
        <module>sales</module>
        <module>factors</module>
        <module>sweep</module>
        <module>walk-forward</module>
        <module>executor</module>
        <module>manual</module>
        <module>benchmarks</module>
        <module>benchmarks/spark</module>
      </modules>
    </profile>
  </profiles>
</project>
