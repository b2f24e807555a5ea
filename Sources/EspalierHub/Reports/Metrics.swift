#if Hub
  import Espalier
  import Foundation

  /// What the hub has done so far, in Prometheus's text format. No label holds a user's text.
  final class Metrics: Sendable {
    private struct Histogram {
      static let bounds: [Double] = [
        0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, .infinity,
      ]

      var counts: [Int] = bounds.map { _ in 0 }
      var sum: Double = 0

      mutating func add(_ duration: Duration) {
        let seconds = duration / .seconds(1)
        counts[Self.bounds.count { $0 < seconds }] += 1
        sum += seconds
      }

      func samples(_ labels: [String] = []) -> [String] {
        var total = 0
        let buckets = zip(Self.bounds, counts).map { bound, count in
          total += count
          return
            "_bucket\(braced(labels + [#"le="\#(bound.isFinite ? "\(bound)" : "+Inf")""#])) \(total)"
        }
        return buckets + ["_sum\(braced(labels)) \(sum)", "_count\(braced(labels)) \(total)"]
      }
    }

    private struct Counts {
      var routes: [String: (statuses: [Int: Int], durations: Histogram)] = [:]
      var commits: Histogram = Histogram()
      var received: Int = 0
      var sent: Int = 0
    }

    private let start: Date = Date()
    private let counts: Locked<Counts> = Locked(Counts())

    func add(_ entry: RequestLog.Entry, status: Int) {
      let duration = entry.start.duration(to: .now)
      counts.withLock {
        $0.routes[entry.route, default: ([:], Histogram())].statuses[status, default: 0] += 1
        $0.routes[entry.route]?.durations.add(duration)
      }
    }

    func add(commit duration: Duration) {
      counts.withLock { $0.commits.add(duration) }
    }

    func addChanges(received: Int, sent: Int) {
      counts.withLock {
        $0.received += received
        $0.sent += sent
      }
    }

    func text(connections: Int, waits: Int, isDatabaseUp: Bool) -> String {
      let counts = counts.withLock { $0 }
      let routes = counts.routes.sorted { $0.key < $1.key }.map {
        (label: #"route="\#($0.key)""#, counts: $0.value)
      }
      let requests = routes.flatMap { label, counts in
        counts.statuses.sorted(by: <).map {
          braced([label, #"status="\#($0.key)""#]) + " \($0.value)"
        }
      }
      let families: [(name: String, type: String, help: String, samples: [String])] = [
        ("espalier_hub_requests_total", "counter", "Requests that were answered.", requests),
        (
          "espalier_hub_request_duration_seconds", "histogram",
          "From a whole request until its answer.",
          routes.flatMap { $1.durations.samples([$0]) }
        ),
        (
          "espalier_hub_commit_duration_seconds", "histogram",
          "Commits, each of a group of pushes.", counts.commits.samples()
        ),
        (
          "espalier_hub_changes_received_total", "counter", "Changes that were taken from devices.",
          [" \(counts.received)"]
        ),
        (
          "espalier_hub_changes_sent_total", "counter", "Changes that were sent to devices.",
          [" \(counts.sent)"]
        ),
        (
          "espalier_hub_connections", "gauge", "Connections that count against the limit.",
          [" \(connections)"]
        ),
        (
          "espalier_hub_waiting_requests", "gauge", "Requests that are waiting for a change.",
          [" \(waits)"]
        ),
        (
          "espalier_hub_database_up", "gauge", "Whether the database answered just now.",
          [isDatabaseUp ? " 1" : " 0"]
        ),
        (
          "process_start_time_seconds", "gauge", "When the hub started, since 1970.",
          [" \(start.timeIntervalSince1970)"]
        ),
        (
          "process_cpu_seconds_total", "counter", "Processor time that the hub has used.",
          [" \(Double(clock()) / Double(CLOCKS_PER_SEC))"]
        ),
        (
          "process_resident_memory_bytes", "gauge", "Memory that the hub has in use.",
          Self.residentBytes.map { [" \($0)"] } ?? []
        ),
      ]
      return families.flatMap { name, type, help, samples in
        ["# HELP \(name) \(help)\n", "# TYPE \(name) \(type)\n"] + samples.map { name + $0 + "\n" }
      }.joined()
    }

    /// The memory that the process has in use, or nil on any system but Linux.
    private static var residentBytes: Int? {
      let pages = try? String(contentsOfFile: "/proc/self/statm", encoding: .utf8).split(
        separator: " ")
      return pages?.dropFirst().first.flatMap { Int($0) }.map { $0 * Int(getpagesize()) }
    }
  }

  private func braced(_ labels: [String]) -> String {
    labels.isEmpty ? "" : "{\(labels.joined(separator: ","))}"
  }
#endif
