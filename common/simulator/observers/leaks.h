// Device memory that is allocated again and again, and never freed.
#pragma once

namespace simulator::leaks {

void program_ended();

}  // namespace simulator::leaks
