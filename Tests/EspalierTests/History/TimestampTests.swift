import Espalier
import Testing

/// Times are read and written as RFC 3339 has them.
struct TimestampTests {
  @Test(arguments: [
    ("1970-01-01T00:00:00Z", 0), ("1970-01-02", 86_400_000), ("1970-01-01 00:01:02z", 62_000),
    ("1970-01-01T00:00:01.5Z", 1_500), ("1970-01-01T00:00:01.23456Z", 1_234),
    ("1970-01-01T01:30:00+01:30", 0), ("1970-01-01T00:00:00-02:00", 7_200_000),
    ("1969-12-31T23:59:59Z", -1_000), ("2000-02-29", 951_782_400_000),
  ]) func aTimeIsRead(text: String, milliseconds: Int) {
    #expect(Timestamp(text)?.millisecondsSince1970 == Int64(milliseconds))
  }

  @Test(arguments: [
    "", "yesterday", "2027", "2027-1-1", "2027-02-29", "2027-13-01", "2027-00-10", "2027-01-00",
    "2027-01-01T24:00:00Z", "2027-01-01T00:60:00Z", "2027-01-01T00:00:00", "2027-01-01T00:00:00.Z",
    "2027-01-01T00:00:00Zx", "2027-01-01T00:00:00+01", "2027-01-01T00:00:00+25:61", "٢٠٢٧-01-01",
  ]) func anythingElseIsRefused(text: String) {
    #expect(Timestamp(text) == nil)
  }

  @Test(arguments: [
    (0, "1970-01-01T00:00:00Z"), (1_800_000_000_999, "2027-01-15T08:00:00Z"),
    (-1, "1969-12-31T23:59:59Z"),
  ]) func aTimeIsWrittenToTheSecondInUTC(milliseconds: Int, text: String) {
    #expect(Timestamp(millisecondsSince1970: Int64(milliseconds)).description == text)
  }
}
