#pragma once

/** Not a std::function, since the engine's is not one either. */
template <class FSignature>
class TFunction : private std::function<FSignature> {
public:
    using std::function<FSignature>::function;
    using std::function<FSignature>::operator();
    using std::function<FSignature>::operator bool;
};

template <class FSignature>
struct TDelegate {
    static TDelegate CreateStatic(FSignature* Function) { return {Function}; }
    template <class FLambda>
    static TDelegate CreateLambda(FLambda Lambda) {
        return {Lambda};
    }

    std::function<FSignature> Bound;
};

/** A handler may add and remove handlers while it is being called. */
template <class... FArguments>
class TMulticastDelegate {
public:
    template <class T>
    void AddUObject(T* Object, void (T::*Method)(FArguments...)) {
        Add(Object, [Object, Method](FArguments... Arguments) { (Object->*Method)(Arguments...); });
    }
    void AddLambda(std::function<void(FArguments...)> Call) { Add(nullptr, std::move(Call)); }
    void RemoveAll(const void* Object) {
        std::erase_if(Handlers, [Object](const auto& Handler) {
            return Handler->bIsRemoved = Handler->Object == Object;
        });
    }
    bool IsBound() const { return !Handlers.empty(); }
    void Broadcast(FArguments... Arguments) const {
        const auto Before = Handlers;
        for (const auto& Handler : Before) {
            if (!Handler->bIsRemoved) Handler->Call(Arguments...);
        }
    }

private:
    struct FHandler {
        const void* Object;
        std::function<void(FArguments...)> Call;
        bool bIsRemoved;
    };

    void Add(const void* Object, std::function<void(FArguments...)> Call) {
        Handlers.push_back(std::make_shared<FHandler>(FHandler{Object, std::move(Call), false}));
    }

    std::vector<std::shared_ptr<FHandler>> Handlers;
};

template <class FArgument>
class TDynamicMulticastDelegate : private TMulticastDelegate<FArgument> {
public:
    using TMulticastDelegate<FArgument>::Broadcast;
    using TMulticastDelegate<FArgument>::IsBound;
    template <class T>
    void AddDynamic(T* Object, void (T::*Method)(FArgument)) {
        this->AddUObject(Object, Method);
    }
    /** For tests, in place of a Blueprint. */
    void StandInListen(std::function<void(FArgument)> Call) { this->AddLambda(std::move(Call)); }
};

using FSimpleMulticastDelegate = TMulticastDelegate<>;
#define DECLARE_MULTICAST_DELEGATE_OneParam(Name, Type) using Name = TMulticastDelegate<Type>
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(Name, Type, Parameter) \
    class Name : public TDynamicMulticastDelegate<Type> {}
