<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.goose</groupId>
    <artifactId>goose-samples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>goose-manual</artifactId>
  <description>Compiles the manual's examples, straight from its Markdown.</description>

  <properties>
    <module.name>dev.goose.manual</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-backtest</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-sales</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-server</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-spark</artifactId>
    </dependency>
    <!-- Its examples are only compiled, which takes none of Spark's own dependencies. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <api.sources>${api.sources}</api.sources>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
