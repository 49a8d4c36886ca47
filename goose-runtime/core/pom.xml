<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.goose</groupId>
    <artifactId>goose-runtime-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>goose-runtime</artifactId>
  <description>The engine, the local executor and the Goose facade.</description>

  <properties>
    <module.name>dev.goose</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-optimiser</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-history</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-util</artifactId>
    </dependency>
    <!-- For the CSV package, which only tables, the commands and samples use. -->
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.goose</groupId>
      <artifactId>goose-history</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- ArchUnit brings SLF4J's API, which warns unless it has a provider. -->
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
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludedGroups>small-heap</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>small-heap</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>small-heap</groups>
              <argLine>@{argLine} -Xmx300m</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Other executors run the same suite of tests. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
