#pragma once

#include "src/exact/ledger.hpp"

// A ledger as JSON: the progress file of `exact`.

namespace e2lab {

/// Whether text begins as a ledger does.
bool is_ledger_text(std::string_view text);
std::string ledger_text(const Ledger& ledger);
/// Refuses damage, and a later format.
Ledger read_ledger(std::string_view text);

}  // namespace e2lab
