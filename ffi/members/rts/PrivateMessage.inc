    const char* c_str() const { return reinterpret_cast<const char*>(text.data()); }
