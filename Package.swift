// swift-tools-version: 6.1

import PackageDescription

let package: Package = Package(
  name: "Espalier",
  platforms: [.macOS(.v13), .iOS(.v16)],
  products: [
    .library(name: "Espalier", targets: ["Espalier"]),
    .library(name: "EspalierFormats", targets: ["EspalierFormats"]),
    .executable(name: "espalier", targets: ["EspalierCLI"]),
  ],
  targets: [
    .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .target(name: "EspalierSQLite", dependencies: ["CSQLite"]),
    .target(
      name: "EspalierMigrations",
      path: "Migrations",
      resources: [
        .embedInCode("0001_nodes.sql"),
        .embedInCode("0002_marks.sql"),
        .embedInCode("0003_counts.sql"),
        .embedInCode("0004_sync.sql"),
      ]
    ),
    .target(name: "Espalier", dependencies: ["EspalierSQLite", "EspalierMigrations"]),
    .target(name: "EspalierFormats", dependencies: ["Espalier"]),
    .executableTarget(name: "EspalierCLI", dependencies: ["Espalier", "EspalierFormats"]),
    .executableTarget(
      name: "EspalierBenchmarks", dependencies: ["Espalier", "EspalierFormats", "EspalierSQLite"]
    ),
    .target(
      name: "TestSupport", dependencies: ["Espalier", "EspalierSQLite"], path: "Tests/TestSupport"
    ),
    .target(
      name: "Fuzzing", dependencies: ["EspalierFormats"], path: "Tests/Fuzzing", exclude: ["Seeds"]),
    .testTarget(name: "EspalierSQLiteTests", dependencies: ["EspalierSQLite", "TestSupport"]),
    .testTarget(name: "EspalierTests", dependencies: ["Espalier", "TestSupport"]),
    .testTarget(name: "EspalierFormatsTests", dependencies: ["EspalierFormats", "TestSupport"]),
    .testTarget(name: "EspalierCLITests", dependencies: ["EspalierCLI", "TestSupport"]),
  ],
  swiftLanguageModes: [.v6]
)
