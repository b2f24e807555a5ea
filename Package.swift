// swift-tools-version: 6.1

import PackageDescription

// Apple asks why a library calls `stat`. Elsewhere, a resource would add a bundle and link Foundation.
let privacyManifest: String = "PrivacyInfo.xcprivacy"
#if os(macOS)
  let privacy: (exclude: [String], resources: [Resource]) = ([], [.copy(privacyManifest)])
#else
  let privacy: (exclude: [String], resources: [Resource]) = ([privacyManifest], [])
#endif

// Without package access, they can use only what an app could.
let examples: [Target] = ["Documents", "FileBrowser", "Outliner", "Picker", "Sidebar"].map {
  .executableTarget(
    name: "\($0)Example",
    dependencies: $0 == "Documents" ? ["EspalierHTTP", "EspalierKit"] : ["EspalierKit"],
    path: "docs/examples/\($0)",
    exclude: ["output.txt"], packageAccess: false)
}

// These drive the programs with Linux's own tools and files, such as setpriv, GNU's coreutils and /proc.
#if os(Linux)
  let linuxTargets: [Target] = [
    .executableTarget(
      name: "EspalierBenchmarks",
      dependencies: ["EspalierFormats", "EspalierHTTP", "EspalierKit"],
      path: "Tests/Benchmarks"),
    .target(
      name: "Fuzzing", dependencies: ["EspalierReaders"], path: "Tests/Fuzzing", exclude: ["Seeds"]),
    .executableTarget(
      name: "FaultRig", dependencies: ["CSQLite", "EspalierHubSQLite", "TestSupport"],
      path: "Tests/FaultRig"),
    .testTarget(
      name: "EspalierCLITests",
      dependencies: [
        "EspalierCLI", "EspalierCommandLine", "EspalierHub", "EspalierHTTP", "EspalierKit",
        "FaultRig",
        "TestSupport",
      ]),
  ]
#else
  let linuxTargets: [Target] = []
#endif

let package: Package = Package(
  name: "Espalier",
  platforms: [.macOS(.v13), .iOS(.v16)],
  products: [
    .library(name: "Espalier", targets: ["Espalier"]),
    .library(name: "EspalierEncryption", targets: ["EspalierEncryption"]),
    .library(name: "EspalierFormats", targets: ["EspalierFormats"]),
    .library(name: "EspalierHTTP", targets: ["EspalierHTTP"]),
    .library(name: "EspalierKit", targets: ["EspalierKit"]),
    .library(name: "EspalierReaders", targets: ["EspalierReaders"]),
    .executable(name: "espalier", targets: ["EspalierCLI"]),
    .executable(name: "espalier-hub", targets: ["EspalierHub"]),
  ],
  traits: [
    .trait(
      name: "Hub",
      description:
        "The server in espalier-hub, which needs libevent, http-parser, zlib, libsodium, libjose and libpq"
    ),
    .trait(
      name: "Readers",
      description:
        "Gzip with zlib, and on Linux also workbooks and YAML, with libzip, libxlsxwriter and libyaml"
    ),
  ],
  targets: [
    .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .target(name: "EspalierSQLite", dependencies: ["CSQLite"]),
    // Scripts/embed-migrations copies their SQL into Swift.
    .target(
      name: "EspalierMigrations", path: "Migrations",
      exclude: ["PostgreSQL", "0001_initial.sql", "0002_live_trees.sql", "0003_forgetting.sql"]),
    .target(
      name: "EspalierPostgresMigrations", path: "Migrations/PostgreSQL",
      exclude: ["0001_hub.sql", "0002_forgetting.sql"]),
    .target(name: "EspalierSystem"),
    .target(name: "EspalierBase", dependencies: ["EspalierSystem"]),
    .target(name: "EspalierReplication", dependencies: ["EspalierBase"]),
    .target(
      name: "Espalier",
      dependencies: ["EspalierReplication", "EspalierSQLite", "EspalierMigrations"],
      exclude: privacy.exclude, resources: privacy.resources),
    .target(
      name: "EspalierFormats", dependencies: ["Espalier"], exclude: privacy.exclude,
      resources: privacy.resources,
      linkerSettings: [
        .linkedLibrary(
          "iconv", .when(platforms: [.macOS, .macCatalyst, .iOS, .tvOS, .watchOS, .visionOS]))
      ]),
    .systemLibrary(name: "CEspalierReaders"),
    .target(
      name: "EspalierReaders",
      dependencies: [
        "EspalierFormats", .target(name: "CEspalierReaders", condition: .when(traits: ["Readers"])),
      ]),
    .target(name: "EspalierEncryption", dependencies: ["Espalier"]),
    .target(name: "EspalierKit", dependencies: ["Espalier"]),
    .systemLibrary(name: "CEspalierCurl", providers: [.apt(["libcurl4-openssl-dev"])]),
    .target(
      name: "EspalierHTTP",
      dependencies: [
        "Espalier", .target(name: "CEspalierCurl", condition: .when(platforms: [.linux])),
      ]),
    .systemLibrary(name: "CEspalierMalloc"),
    .target(
      name: "EspalierCommandLine",
      dependencies: ["CEspalierMalloc", "Espalier", "EspalierFormats", "EspalierSQLite"]),
    // Without package access, it can use only what an app could.
    .target(name: "EspalierBrowser", dependencies: ["Espalier"], packageAccess: false),
    .executableTarget(
      name: "EspalierCLI",
      dependencies: [
        "EspalierCommandLine", "EspalierBrowser", "EspalierEncryption", "EspalierReaders",
      ]),
    .target(name: "EspalierHubCore", dependencies: ["EspalierReplication"]),
    .target(name: "EspalierHubSQLite", dependencies: ["Espalier", "EspalierHubCore"]),
    .systemLibrary(name: "CPostgres"),
    .systemLibrary(name: "CSodium"),
    .target(
      name: "EspalierHubPostgres",
      dependencies: [
        "EspalierHubCore", "EspalierPostgresMigrations",
        .target(name: "CPostgres", condition: .when(traits: ["Hub"])),
        .target(name: "CSodium", condition: .when(traits: ["Hub"])),
      ]),
    .systemLibrary(name: "CEspalierServer"),
    .systemLibrary(name: "CJose"),
    .executableTarget(
      name: "EspalierHub",
      dependencies: [
        "EspalierCommandLine", "EspalierHTTP", "EspalierHubPostgres", "EspalierHubSQLite",
        .target(name: "CEspalierServer", condition: .when(traits: ["Hub"])),
        .target(name: "CJose", condition: .when(traits: ["Hub"])),
        .target(name: "CSodium", condition: .when(traits: ["Hub"])),
      ]),
    .target(
      name: "TestSupport",
      dependencies: ["CSQLite", "Espalier", "EspalierHubSQLite", "EspalierSQLite"],
      path: "Tests/TestSupport"
    ),
    .testTarget(name: "EspalierSQLiteTests", dependencies: ["EspalierSQLite", "TestSupport"]),
    .testTarget(
      name: "EspalierTests", dependencies: ["Espalier", "EspalierEncryption", "TestSupport"]),
    .testTarget(name: "EspalierBrowserTests", dependencies: ["EspalierBrowser", "TestSupport"]),
    .testTarget(name: "EspalierFormatsTests", dependencies: ["EspalierReaders", "TestSupport"]),
    .testTarget(
      name: "EspalierHubTests",
      dependencies: ["EspalierHubPostgres", "EspalierHubSQLite", "TestSupport"]),
    .testTarget(name: "EspalierKitTests", dependencies: ["EspalierKit", "TestSupport"]),
    .testTarget(
      name: "GuideTests",
      dependencies: ["EspalierEncryption", "EspalierHTTP", "EspalierKit", "EspalierReaders"],
      packageAccess: false),
    .testTarget(
      name: "SourceRuleTests", dependencies: ["EspalierPostgresMigrations", "TestSupport"]),
  ] + examples + linuxTargets,
  swiftLanguageModes: [.v6]
)
