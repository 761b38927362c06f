export {
  BackfillButton,
  JobActions,
  ProvideButton,
  PruneButton,
  RunActions,
  SelectionActions,
  TrialAlertButton,
} from "./buttons";
export { ActionDialog } from "./open_dialog";
