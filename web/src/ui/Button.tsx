import type { LucideIcon } from "lucide-preact";

interface Props {
  /** It is shown beside the icon, or only as a tip if the button `isCompact`. */
  label: string;
  icon?: LucideIcon;
  isCompact?: boolean;
  kind?: "primary" | "quiet" | "plain";
  /** Such as `Ctrl+Z`, for the tip. */
  shortcut?: string;
  pressed?: boolean;
  disabled?: boolean;
  submits?: boolean;
  onClick?: (event: MouseEvent) => void;
}

export function Button({ label, icon: Icon, isCompact, kind, shortcut, pressed, disabled, submits, onClick }: Props) {
  return (
    <button
      type={submits ? "submit" : "button"}
      class={`button ${kind ?? (isCompact ? "quiet" : "plain")} ${isCompact ? "icon" : ""}`}
      title={shortcut ? `${label} (${shortcut})` : isCompact ? label : undefined}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {Icon && <Icon size={15} />}
      {!isCompact && label}
    </button>
  );
}
