#include "tests/support/fixtures.h"

namespace torchenum::test {
namespace {

// Lists A and B on one page and C on the next, or fails there.
class TwoPages : public Connection {
 public:
  explicit TwoPages(absl::Status second_page) : second_page_(std::move(second_page)) {}

  absl::StatusOr<v1::ListConstantsResponse> ListConstants(
      const v1::ListConstantsRequest& request) override {
    v1::ListConstantsResponse first =
        Text("constants [{name: 'A'}, {name: 'B'}] notes {text: 'n'} next_page_token: 'more'");
    v1::ListConstantsResponse second = Text("constants {name: 'C'} notes {text: 'n'}");
    if (request.page_token() != "more") return first;
    if (!second_page_.ok()) return second_page_;
    return second;
  }

 private:
  absl::Status second_page_;
};

TEST(Client, HidesPaging) {
  const auto all = Value(Client(std::make_shared<TwoPages>(absl::OkStatus())).ListConstants("E"));
  ASSERT_EQ(all.constants_size(), 3);
  EXPECT_EQ(all.constants(2).name(), "C");
  EXPECT_EQ(all.notes_size(), 1);
  EXPECT_EQ(all.next_page_token(), "");
}

TEST(Client, NeverGivesHalfAList) {
  const Client client(std::make_shared<TwoPages>(absl::UnavailableError("gone")));
  EXPECT_TRUE(absl::IsUnavailable(client.ListConstants("E").status()));
}

TEST(Client, AFakeNeedsOnlyTheCallsInUse) {
  const absl::Status status =
      Client(std::make_shared<TwoPages>(absl::OkStatus())).LookupByValue("E", 1).status();
  EXPECT_TRUE(absl::IsUnimplemented(status));
  EXPECT_FALSE(GetFailure(status).has_value());
}

}  // namespace
}  // namespace torchenum::test
