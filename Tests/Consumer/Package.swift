// swift-tools-version: 6.1

import PackageDescription

// Scripts/try-package builds this outside the checkout. It gives the repository's URL, and copies in the
// example programs and the guides' samples.
let libraries: [Target.Dependency] = [
  "Espalier", "EspalierEncryption", "EspalierFormats", "EspalierHTTP", "EspalierKit",
  "EspalierReaders",
].map { .product(name: $0, package: "Espalier") }

let examples: [Target] = ["Documents", "FileBrowser", "Outliner", "Picker", "Sidebar"].map {
  .executableTarget(
    name: $0, dependencies: libraries, path: "docs/examples/\($0)", exclude: ["output.txt"])
}

let package: Package = Package(
  name: "Consumer",
  platforms: [.macOS(.v13)],
  dependencies: [.package(url: Context.environment["ESPALIER_URL"] ?? "", from: "1.0.0")],
  targets: [
    .executableTarget(name: "Consumer", dependencies: libraries),
    .testTarget(name: "Samples", dependencies: libraries),
  ] + examples
)
