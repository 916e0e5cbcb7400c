    /// A wide front of few ranks.
    static constexpr Ref<Formation> line() { return Ref<Formation>("line"); }
    /// About as deep as it is wide.
    static constexpr Ref<Formation> box() { return Ref<Formation>("box"); }
    /// A narrow front of many ranks.
    static constexpr Ref<Formation> column() { return Ref<Formation>("column"); }
